"""Browsing a batch's runs."""
