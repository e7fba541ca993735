// How planes and targets are passed to a kernel. A target is a buffer or an image. A kernel
// declares TARGET_PARAMETERS first, and builds a Target from them with TARGET.

#define PLANE_PARAMETERS(name) global uchar *name, ulong name##_offset, int name##_pitch
#define ROWS(name) {name + name##_offset, name##_pitch}

#ifdef TARGET_IS_IMAGE
#define Target write_only image2d_t
#define TARGET_PARAMETERS Target target, int width, int height
#define TARGET target
#else
#define Target Rows
#define TARGET_PARAMETERS PLANE_PARAMETERS(target), int width, int height
#define TARGET ((Rows)ROWS(target))
#endif
