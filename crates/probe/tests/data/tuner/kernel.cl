__kernel void transpose(__global float *result, __global const float *source, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) result[x * height + y] = source[y * width + x];
}
