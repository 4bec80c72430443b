"""Runs downloaded transformer weights in onnxruntime, without PyTorch."""
