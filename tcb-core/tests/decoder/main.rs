//! The decoder as its users see it. One binary, so that it links once.

mod boundaries;
mod columns;
mod compact;
mod corpus;
mod envelope;
mod keys;
mod layouts;
mod messages;
mod models;
mod references;
mod refused;
mod shapes;
mod signed_sets;
mod support;
mod tables;
