// Shows the view that the address names: #overview, #device=N or #compare=N,M.

/**
 * @param {URLSearchParams} route
 * @return {[string, Child[]]} Its link in the header, and it.
 */
function viewOf(route) {
  const device = route.has('device') && report.devices[Number(route.get('device'))];
  if (device) return ['', deviceView(device, route)];
  if (route.has('compare')) return ['to-compare', compareView(route.get('compare') ?? '')];
  return ['to-overview', overviewView()];
}

function showRoute() {
  const main = /** @type {HTMLElement} */ (document.querySelector('main'));
  const [current, view] = viewOf(new URLSearchParams(location.hash.slice(1)));
  document.querySelector('dialog')?.close();
  main.replaceChildren(element('div', view));
  for (const link of document.querySelectorAll('nav a')) {
    link.setAttribute('aria-current', link.id === current ? 'page' : 'false');
  }
  main.focus({preventScroll: true});
  (main.querySelector('.target') ?? document.body).scrollIntoView();
}

addEventListener('hashchange', showRoute);
showRoute();
