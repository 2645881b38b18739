"""Menus and other interface."""
