//! The C ABI under made-up sequences of calls, on the inputs that its fuzzer starts from.

mod game;
mod opening;
#[path = "../../../tcb-core/tests/hammer/oracle/mod.rs"]
#[allow(dead_code, reason = "tcb-core's tests use the rest")]
mod oracle;
#[path = "../../../tcb-core/tests/hammer/samples.rs"]
mod samples;

#[test]
fn any_calls_give_the_plain_decoders_values_or_a_status() {
    for (bytes, number) in samples::seeds().zip(0..) {
        game::play(&bytes);
        game::play(&samples::with_nonce(bytes, number));
    }
}

#[test]
fn so_do_calls_on_tables_of_several_columns() {
    for seed in 0..1000 {
        let table = oracle::tables::any(100, &mut oracle::choices::Choices::seeded(seed.into()));
        game::play(&samples::with_nonce(table.encode().unwrap(), seed));
    }
}
