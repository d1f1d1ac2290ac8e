// Placeholder until this layer has a source: delete it with your first one.
