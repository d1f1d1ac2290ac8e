#pragma once
#ifdef HAFT_TUNING
namespace haft {
extern float g_tune[32];
extern long g_count[32];
inline int g_why;
}  // namespace haft
#define TUNE(i, v) (g_tune[i] >= 0 ? static_cast<decltype(v)>(g_tune[i]) : (v))
#define COUNT(i) (++g_count[i], g_why = ((i) == 4 || (i) == 5 || (i) == 7) ? g_why : (i))
#else
#define TUNE(i, v) (v)
#define COUNT(i)
#endif
