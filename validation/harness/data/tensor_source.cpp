#include "validation/harness/data/tensor_source.hpp"

#include <utility>

namespace ew {

TensorSource::TensorSource(std::string flag, const std::string& text) : label_(std::move(flag)) {
  const Result<NumberList> list = parse_number_list(text);
  std::error_code ignored;
  if (list) {
    list_ = *list;
  } else if (text.ends_with(".npy") || std::filesystem::exists(text, ignored)) {
    label_ = text;
    file_ = npy::Reader::open(text).value();
  } else {
    throw Error(invalid(label_ + " is neither a file nor a list: " + list.status().reason()));
  }
}

std::optional<npy::Dtype> TensorSource::dtype() const {
  return file_ ? std::optional(file_->header().dtype) : list_.dtype;
}

PageAlignedBytes TensorSource::load(Type type) {
  PageAlignedBytes bytes(static_cast<std::size_t>(element_count(shape())) * size_of(type));
  if (file_) {
    file_->read(type, bytes.data()).check();
  } else if (const Status status = store_number_list(list_, type, bytes.data()); !status) {
    throw Error(invalid(label_ + ": " + status.reason()));
  }
  return bytes;
}

}  // namespace ew
