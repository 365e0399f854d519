"""Solutions as stories that can be changed, compared and analysed."""
