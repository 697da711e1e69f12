"""Measure how people use a chat model in real work, and whether it helped."""

import os

# Transcripts are human-subject data: no dependency may call home.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["GX_ANALYTICS_ENABLED"] = "false"
os.environ["DO_NOT_TRACK"] = "1"
