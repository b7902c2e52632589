"""From text to validated settings: the notation, the models, preset and config files."""
