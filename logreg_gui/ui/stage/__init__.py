"""Presenter mode: the layout of a slide, pointing, clickers and the teacher's own screen."""
