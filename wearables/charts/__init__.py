"""Charts, described once as data. `static/wearables/chart.js` draws them as SVG, and `picture.py` as PNG."""
