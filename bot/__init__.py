"""Superpattern: finds the places that a repeated change has missed."""
