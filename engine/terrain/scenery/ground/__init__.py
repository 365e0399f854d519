"""Roads, rivers and shores, shaped more finely than the samples can hold."""
