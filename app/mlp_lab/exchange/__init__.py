"""Taking a network to other tools and back: PyTorch, safetensors files and ONNX."""
