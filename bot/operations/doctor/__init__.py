"""The checks of `modembot doctor`."""
