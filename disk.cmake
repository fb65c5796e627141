# Sources of the disk model and the importers.
