//! Tags, JSON and citations out of a model's reply.
