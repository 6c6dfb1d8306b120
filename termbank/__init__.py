"""The Termbank application: web app, workers, file formats and command line."""
