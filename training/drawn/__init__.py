"""Drawn cut-outs of what photo sets lack: foliage, thin legs, spokes and straps."""
