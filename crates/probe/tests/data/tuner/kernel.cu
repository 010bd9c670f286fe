extern "C" __global__ void transpose(float *result, const float *source, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) result[x * height + y] = source[y * width + x];
}
