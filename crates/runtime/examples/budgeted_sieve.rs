//! A computation that reports its progress, and refuses a job beyond its memory budget.

use lamph_runtime::{BudgetVec, Context, Halt, Purpose};

const SIEVE: Purpose = Purpose { what: "the sieve", remedy: "lower the limit" };

fn count_primes(limit: usize, context: &Context) -> Result<usize, Halt> {
    let mut is_prime = BudgetVec::filled(limit.saturating_add(1), true, SIEVE, context)?;
    let stage = context.stage("sieving", limit.isqrt().saturating_sub(1));
    for factor in 2..=limit.isqrt() {
        for multiple in (factor * factor..=limit).step_by(factor) {
            is_prime[multiple] = false;
        }
        stage.advance(1)?;
    }
    Ok(is_prime.iter().skip(2).filter(|&&is_prime| is_prime).count())
}

fn main() {
    let context = Context::default().with_memory_budget(10_000_000).with_progress(|now| {
        if now.done.is_multiple_of(250) {
            eprintln!("{}: {} of {}", now.stage, now.done, now.total);
        }
    });
    for limit in [1_000_000, 1_000_000_000] {
        match count_primes(limit, &context) {
            Ok(count) => println!("{count} primes up to {limit}"),
            Err(halt) => println!("up to {limit}: {halt}"),
        }
    }
}
