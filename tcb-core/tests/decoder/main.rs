//! The decoder as its users see it. One binary, so that it links once.

mod columns;
mod corpus;
mod envelope;
mod layouts;
mod messages;
mod refused;
mod support;
