"""What a server has only under `kibitz serve --reload`: errors on its pages, and the playground."""
