"""Where the player can stand, walk, jump and drop among any triangles. Audits, tours and navmeshes all go by this."""
