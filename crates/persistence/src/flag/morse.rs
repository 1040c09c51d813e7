//! Persistence in any dimension, from a list of edges: match each lune, then reduce what is critical.

use lamph_filtrations::Edge;
use lamph_runtime::{BudgetVec, Buffer, Context, Halt, dispatch, grain};
use rayon::prelude::*;

use super::WORK;
use super::dense::{BitMatrix, Growing};
use super::ledger::Ledger;
use super::lune::Lunes;
use super::matching::{Critical, Criticals, Matchings, match_run};
use super::sparse::{Adjacency, LocalLunes};
use crate::error::out_of_indices;

/// Edges that one thread matches at a time.
const RUN: usize = 512;
/// Runs for each thread between two turns of the reduction.
const TURN: usize = 16;

/// Bit rows of the whole graph are quicker than lists. They are used if there is an edge for this
/// many of their n² bits, for they then take at most 32 bytes an edge on each thread, against the
/// 24 of the lists.
const BITS_PER_EDGE: usize = 256;
/// A triangle of ranks, 2n² bytes, saves a binary search for each look-up. It is used if there are
/// n² edges over this, which keeps it to the same 32 bytes an edge.
const SQUARE_PER_EDGE: usize = 16;

pub(super) fn persist(
    n: usize,
    edges: &[Edge],
    ledger: &mut Ledger,
    context: &Context,
) -> Result<(), Halt> {
    if edges.len() >= u32::MAX as usize {
        Err(out_of_indices(edges, WORK))
    } else if n.saturating_mul(n) / BITS_PER_EDGE <= edges.len() {
        with_bits(n, edges, ledger, context)
    } else {
        with_lists(n, edges, ledger, context)
    }
}

fn threads(edges: &[Edge]) -> usize {
    (edges.len() / grain(50).max(2 * RUN)).clamp(1, rayon::current_num_threads())
}

fn with_bits(n: usize, edges: &[Edge], ledger: &mut Ledger, context: &Context) -> Result<(), Halt> {
    let at = |low: u32, high: u32| high as usize * (high as usize - 1) / 2 + low as usize;
    let mut graphs =
        (0..threads(edges)).map(|_| BitMatrix::new(n, context)).collect::<Result<Vec<_>, _>>()?;
    let lunes = graphs.iter_mut().map(BitMatrix::growing).collect();
    if n * n / SQUARE_PER_EDGE > edges.len() {
        let adjacency = Adjacency::new(n, edges, context)?;
        return reduce(edges, lunes, |x, y| adjacency.rank(x, y), ledger, context);
    }
    let mut ranks = Buffer::<u32>::zeroed(n * (n - 1) / 2, WORK, context)?;
    let ranks = &mut ranks[..];
    for (rank, edge) in (0..).zip(edges) {
        ranks[at(edge.b, edge.a)] = rank;
    }
    reduce(edges, lunes, |low, high| ranks[at(low, high)], ledger, context)
}

/// A lune can be opened at any time, so edges are matched by vertex: neighbours tend to have close
/// numbers, and their lists then stay in the cache.
fn with_lists(
    n: usize,
    edges: &[Edge],
    ledger: &mut Ledger,
    context: &Context,
) -> Result<(), Halt> {
    let adjacency = Adjacency::new(n, edges, context)?;
    let mut order = Buffer::<u32>::zeroed(edges.len(), WORK, context)?;
    let mut places = Buffer::<u32>::zeroed(edges.len(), WORK, context)?;
    let below =
        |vertex: u32| adjacency.of(vertex).iter().take_while(move |entry| entry[0] < vertex);
    for ((place, slot), &[_, rank]) in (0..).zip(&mut *order).zip((0..n as u32).flat_map(below)) {
        *slot = rank;
        places[rank as usize] = place;
    }
    let stage = context.stage("persistence", edges.len());
    let max_dim = ledger.max_dim();
    let runs = order.par_chunks(RUN).with_min_len(grain(200 * RUN).max(n / RUN));
    let matched = runs.map_init(
        || LocalLunes::new(&adjacency, context),
        |lunes, ranks| {
            let lunes = lunes.as_mut().map_err(|halt| halt.clone())?;
            stage.advance(ranks.len())?;
            // Fetched together, their cache misses overlap.
            let run: Vec<_> = ranks.iter().map(|&rank| (rank, edges[rank as usize])).collect();
            lunes.make_room(run.iter().map(|&(_, edge)| edge))?;
            let run = run.into_iter();
            dispatch!(context.simd(), simd => match_run(simd, lunes, run, max_dim, context))
        },
    );
    let (matchings, criticals): (Vec<_>, Vec<_>) = matched.collect::<Result<_, Halt>>()?;
    let place = |rank: usize| places[rank] as usize;
    let rank = |x, y| adjacency.rank(x, y);
    add_criticals(&criticals, edges, &matchings, place, rank, ledger, context)
}

/// Matchings depend on the order of the edges alone, so each thread keeps a graph of its own and
/// takes every so-many-th run. `rank` takes the lower vertex first.
fn reduce(
    edges: &[Edge],
    mut lunes: Vec<Growing>,
    rank: impl Fn(u32, u32) -> u32,
    ledger: &mut Ledger,
    context: &Context,
) -> Result<(), Halt> {
    let threads = lunes.len();
    let max_dim = ledger.max_dim();
    let stage = context.stage("persistence", edges.len());
    let mut matchings: Vec<Matchings> = Vec::new();
    for turn in edges.chunks(threads * TURN * RUN) {
        let done = matchings.len();
        let match_share = |(thread, lunes): (usize, &mut Growing)| {
            let mut share = Vec::new();
            for (index, run) in turn.chunks(RUN).enumerate() {
                if index % threads != thread {
                    run.iter().for_each(|&edge| lunes.enter(edge));
                    continue;
                }
                stage.advance(run.len())?;
                let run = (((done + index) * RUN) as u32..u32::MAX).zip(run.iter().copied());
                let level = context.simd();
                share
                    .push(dispatch!(level, simd => match_run(simd, lunes, run, max_dim, context))?);
            }
            Ok(share.into_iter())
        };
        let mut shares =
            lunes.par_iter_mut().enumerate().map(match_share).collect::<Result<Vec<_>, Halt>>()?;
        for (matched, criticals) in (0..).map_while(|index| shares[index % threads].next()) {
            matchings.push(matched);
            add_criticals(&[criticals], edges, &matchings, |rank| rank, &rank, ledger, context)?;
        }
    }
    Ok(())
}

/// Tells the ledger of critical simplices, in the order of their edges and faces before cofaces.
/// `place` says where in the runs of `matchings` the edge of a rank is.
fn add_criticals(
    criticals: &[Criticals],
    edges: &[Edge],
    matchings: &[Matchings],
    place: impl Fn(usize) -> usize,
    rank: impl Fn(u32, u32) -> u32,
    ledger: &mut Ledger,
    context: &Context,
) -> Result<(), Halt> {
    let mut sorted = BudgetVec::collect(criticals.iter().flat_map(Criticals::iter), WORK, context)?;
    // A stable sort takes room for up to as many again.
    context.admit(size_of_val(&sorted[..]), WORK)?;
    sorted.sort_by_key(|critical| (critical.rank, critical.clique.len()));
    let mut simplex = Vec::new();
    let mut rest = Vec::new();
    for &Critical { rank: own, clique } in &sorted {
        context.check()?;
        let edge = edges[own as usize];
        if clique.is_empty() {
            ledger.add_edge(edge)?;
            continue;
        }
        simplex.clear();
        simplex.extend(clique.iter().chain([&edge.a, &edge.b]));
        simplex.sort_unstable();
        ledger.add_simplex(&simplex, edge, |face, eldest| {
            // A face is matched in the lune of its last edge.
            let mut last = 0;
            for (i, &high) in face.iter().enumerate() {
                last = face[..i].iter().fold(last, |last, &low| last.max(rank(low, high) as usize));
            }
            let edge = Some(edges[last]).filter(|&edge| edge >= eldest)?;
            rest.clear();
            rest.extend(face.iter().filter(|&&vertex| vertex != edge.a && vertex != edge.b));
            matchings[place(last) / RUN].partner(place(last) % RUN, &rest)
        })?;
    }
    Ok(())
}
