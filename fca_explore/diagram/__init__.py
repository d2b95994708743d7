"""Views, then layout, then the scene, then writers."""
