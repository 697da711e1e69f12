"""What a study stores: its folder, seeds, settings and cache, and safe writes to them."""
