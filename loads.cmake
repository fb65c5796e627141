# Sources of the loads and the systems.
