"""Text in, scored terms and term pairs out. Knows nothing of Django or of file formats."""

import os

# Torch reads these as it starts.
os.environ.setdefault("TORCH_DISABLE_NATIVE_JIT", "1")  # its Triton kernels need a C compiler beside the GPU
# oneDNN keeps a kernel for each size of batch that it has met, by default up to hundreds of megabytes.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
os.environ.setdefault("LRU_CACHE_CAPACITY", "256")
