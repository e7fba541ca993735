#include "core/backends/common/pass.hpp"

#include <gmock/gmock.h>

#include "core/base/error.hpp"

namespace blitlens {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

std::vector<Pass> passes_of(std::initializer_list<std::string_view> specs,
                            ConversionFusion head = ConversionFusion::fused) {
  FilterChain chain;
  std::ranges::transform(specs, std::back_inserter(chain), Filter::parse);
  return passes_for(chain, head);
}

auto is_pass(std::string_view name, int first, int count) {
  return FieldsAre(name, testing::_, FilterRange{first, count}, testing::_, testing::_);
}

std::size_t steps_in(const Pass& pass) {
  return std::get<ops::PointOp>(pass.operation).steps().size();
}

TEST(Passes, FuseOnlyNeighboursThatArePerPixel) {
  EXPECT_THAT(passes_of({}), ElementsAre(is_pass("convert", 0, 0)));
  EXPECT_THAT(passes_of({"invert", "sobel", "levels", "difference", "box", "invert"}),
              ElementsAre(is_pass("convert+invert", 0, 1), is_pass("sobel", 1, 1),
                          is_pass("levels+difference", 2, 2), is_pass("box", 4, 1),
                          is_pass("invert", 5, 1)));
  EXPECT_THAT(passes_of({"invert", "levels", "threshold"}, ConversionFusion::separate),
              ElementsAre(is_pass("convert", 0, 0), is_pass("3 filters", 0, 3)));
}

TEST(Passes, FuseNoFilterThatHasARegion) {
  EXPECT_THAT(passes_of({"invert:region=1x1+0+0", "levels", "invert", "invert:region=1x1+0+0"}),
              ElementsAre(is_pass("convert", 0, 0), is_pass("invert", 0, 1),
                          is_pass("levels+invert", 1, 2), is_pass("invert", 3, 1)));
}

TEST(Passes, ComposeTablesAndDropTheSaturationOfGrey) {
  EXPECT_EQ(steps_in(passes_of({"invert", "threshold", "levels:gamma=2"})[0]), 1);
  EXPECT_EQ(steps_in(passes_of({"invert", "grayscale", "levels:saturation=2", "grayscale"})[0]), 2);
}

TEST(Passes, SplitARunThatIsTooLongForOneKernel) {
  const FilterChain chain(kernels::most_colour_steps + 1, Filter::parse("levels:saturation=2"));
  EXPECT_THAT(passes_for(chain),
              ElementsAre(is_pass("convert+16 filters", 0, 16), is_pass("levels", 16, 1)));
}

TEST(Passes, RefuseTwoTemporalFilters) {
  EXPECT_THROW(passes_of({"difference", "box", "difference"}), Error);
}

}  // namespace
}  // namespace blitlens
