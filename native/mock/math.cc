// The folder is compiled as one unit, which takes a third of the time.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "math/cublas.cc"
#include "math/cusparse.cc"
// NOLINTEND(bugprone-suspicious-include)
