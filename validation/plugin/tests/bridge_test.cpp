#include "validation/plugin/bridge.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <array>

#include "validation/plugin/library.hpp"
#include "validation/process/child.hpp"

namespace ew::plugin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// What the back end under test was given, and what it is to answer.
struct Script {
  ew_job* job = nullptr;
  std::int32_t prepare_code = EW_OK;
  std::int32_t run_code = EW_OK;
  const char* reason = nullptr;
  int destroyed = 0;
};

class Bridge : public testing::Test {
 protected:
  Bridge() {
    static constexpr auto script_of = [](ew_job* job) -> Script& {
      auto& script = *static_cast<Script*>(job->backend->user);
      script.job = job;
      job->reason = script.reason;
      return script;
    };
    declared_.size = sizeof(ew_backend);
    declared_.abi = EW_PLUGIN_ABI;
    declared_.name = "scripted";
    declared_.prepare = [](ew_job* job) { return script_of(job).prepare_code; };
    declared_.run = [](ew_job* job, const void*, const void*, void*) {
      return script_of(job).run_code;
    };
    declared_.destroy = [](ew_job* job) { ++script_of(job).destroyed; };
    declared_.user = &script_;
  }

  Result<std::unique_ptr<Prepared>> prepare(const Operation& operation, Threading threading = {}) {
    return open_declared(declared_).value()->prepare(resolve(operation).value(), threading);
  }

  static Operation add(Shape a, Shape b, Strides a_strides = {}, Type type = Type::f32) {
    return {Op::add, {type, std::move(a), std::move(a_strides)}, TensorInfo{type, std::move(b)}};
  }

  Script script_;
  ew_backend declared_{};
};

TEST_F(Bridge, DescribesTheJob) {
  declared_.takes = EW_TAKES_BROADCASTS | EW_TAKES_STRIDES | EW_TAKES_THREADS;
  Operation operation = add({2, 3}, {4, 1, 3}, {5, 1}, Type::qsymm16);
  operation.b->quantization.scale = 0.25F;
  operation.rounding = Rounding::half_up;
  const auto prepared = prepare(operation, {3, 64}).value();
  const ew_job& job = *script_.job;
  EXPECT_THAT((std::array<std::int64_t, 4>{job.op, job.rounding, job.threads, job.grain}),
              ElementsAre(EW_OP_ADD, EW_ROUNDING_HALF_UP, 3, 64));
  EXPECT_THAT(
      (std::array<std::int64_t, 4>{job.a->type, job.a->element_bytes, job.a->rank, job.out->count}),
      ElementsAre(EW_TYPE_QSYMM16, 2, 2, 24));
  const auto list = [](const std::int64_t* first, int count) {
    return Shape(first, first + count);
  };
  EXPECT_THAT(list(job.out->shape, 3), ElementsAre(4, 2, 3));
  EXPECT_THAT(list(job.a->strides, 2), ElementsAre(5, 1));
  EXPECT_THAT(list(job.a->broadcast_strides, 3), ElementsAre(0, 5, 1));
  EXPECT_THAT(list(job.b->broadcast_strides, 3), ElementsAre(3, 0, 1));
  EXPECT_EQ(job.b->scale, 0.25F);
  EXPECT_EQ(prepared->kernel_name(), "scripted");

  const auto unary = prepare({Op::neg, {Type::f32, {3}}}).value();
  EXPECT_EQ(script_.job->b, nullptr);
}

TEST_F(Bridge, KeepsUndeclaredFormsFromThePlugin) {
  declared_.rounding = EW_ROUNDING_HALF_AWAY;
  for (const auto& [status, reason] :
       {std::pair{prepare(add({2, 3}, {3})).status(), "broadcasts"},
        {prepare(add({2, 3}, {2, 3}, {4, 1})).status(), "contiguous"},
        {prepare(add({3}, {3}), {2}).status(), "one thread"},
        {prepare(add({3}, {3}, {}, Type::qasymm8)).status(), "half_away"}}) {
    EXPECT_EQ(status.code(), Code::unsupported);
    EXPECT_THAT(status.reason(), HasSubstr(reason));
  }
  EXPECT_EQ(script_.job, nullptr);

  const auto prepared = prepare(add({1, 3}, {1, 3}, {99, 1})).value();
  std::array<float, 3> x{}, y{};
  EXPECT_TRUE(prepared->run({{&x, &x}, &y}, {0, 3}).status.ok());
  EXPECT_EQ(prepared->run({{&x, &y}, &y}, {0, 3}).status.code(), Code::unsupported);
}

TEST_F(Bridge, PassesOnRefusalsAndDestroysOnlyAcceptedJobs) {
  script_.prepare_code = -7;
  const Status failed = prepare(add({3}, {3})).status();
  EXPECT_EQ(failed.code(), Code::failed);
  EXPECT_EQ(failed.reason(), "its prepare function returned -7");
  EXPECT_EQ(script_.destroyed, 0);

  script_ = {.run_code = EW_UNSUPPORTED, .reason = "not today"};
  const Status refused = prepare(add({0}, {0})).value()->run({}, {}).status;
  EXPECT_EQ(refused.code(), Code::unsupported);
  EXPECT_EQ(refused.reason(), "not today");
  EXPECT_EQ(script_.destroyed, 1);
}

TEST_F(Bridge, ReadsConventionsAfterOpenAndOnlyWithinTheStruct) {
  declared_.open = [](const ew_backend* self) -> const char* {
    const_cast<ew_backend*>(self)->loop_elements = 12;
    return nullptr;
  };
  declared_.true_value = 1;
  declared_.overread_bytes = 16;
  BackendInfo info = open_declared(declared_).value()->info();
  EXPECT_THAT((std::array<std::size_t, 2>{info.loop_elements, info.overread_bytes}),
              ElementsAre(12, 16));
  EXPECT_EQ(info.true_value, 1);

  declared_.size = offsetof(ew_backend, true_value);
  info = open_declared(declared_).value()->info();
  EXPECT_THAT((std::array<std::size_t, 2>{info.loop_elements, info.overread_bytes}),
              ElementsAre(12, 0));
  EXPECT_EQ(info.true_value, 255);
}

TEST_F(Bridge, SaysWhyABackEndIsUnavailable) {
  declared_.open = [](const ew_backend*) { return "no licence"; };
  for (const auto& [features, reason] : {std::pair{"", "no licence"},
                                         {"sse2, neon", "this CPU lacks"},
                                         {"avx512", "unknown CPU feature 'avx512'"}}) {
    declared_.cpu_features = features;
    const Status status = open_declared(declared_).status();
    EXPECT_EQ(status.code(), Code::unavailable);
    EXPECT_THAT(status.reason(), HasSubstr(reason));
  }
}

TEST_F(Bridge, NamesTheFieldThatIsWrong) {
  const auto refusal = [&](auto ew_backend::* field, auto value) {
    ew_backend changed = declared_;
    changed.*field = value;
    return check_declaration(changed).reason();
  };
  EXPECT_THAT(refusal(&ew_backend::size, 0U), HasSubstr("sizeof(ew_backend)"));
  EXPECT_THAT(refusal(&ew_backend::name, nullptr), HasSubstr("name"));
  EXPECT_THAT(refusal(&ew_backend::name, "a,b"), HasSubstr("name"));
  EXPECT_THAT(refusal(&ew_backend::run, nullptr), HasSubstr("run"));
  EXPECT_THAT(refusal(&ew_backend::true_value, 2U), HasSubstr("true_value"));
  EXPECT_THAT(refusal(&ew_backend::rounding, 4), HasSubstr("rounding"));
  EXPECT_THAT(refusal(&ew_backend::vector_bytes, 2U), HasSubstr("vector_bytes"));
  EXPECT_THAT(refusal(&ew_backend::overread_bytes, 4097U), HasSubstr("limit is 4096"));
}

TEST(AskChild, GivesUpOnALibraryThatHangs) {
  const auto answer = ask_child([](const Channel&) { return std::to_string(pause()); }, 0.1);
  EXPECT_EQ(answer.status().reason(), "it gave no answer in 0.1 s");
}

}  // namespace
}  // namespace ew::plugin
