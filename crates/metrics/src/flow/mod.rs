//! Optimal transport between masses in the plane, with a reservoir that takes or gives any mass
//! for a toll.
//!
//! Of the n x m pairs only about n + m carry flow, so the network simplex method runs on a short
//! list of them. Its potentials then show which other pairs would help, and those join the list
//! until there are none. They also bound the optimum from below, which certifies a tolerance. The
//! first list comes from the same problem with neighbouring sites merged.

mod pricing;
mod simplex;
mod site;

use lamph_runtime::{BudgetVec, Context, Halt, Purpose, dispatch, grain};
use rayon::prelude::*;

use crate::cost::{Cost, specialized};
use pricing::{Offer, Sinks, arrange};
use simplex::{Arc, Simplex};

pub(crate) use site::Site;

/// Mass that goes from a source to a sink, both named by their `id`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shipment {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) mass: i64,
}

const NETWORK: Purpose = Purpose {
    what: "a transport network",
    remedy: "drop the shortest bars, or use a coarser grid",
};

/// The shipments of a flow that costs at most `excess` times the optimum. The mass that they leave
/// out goes to or comes from the reservoir.
pub(crate) fn solve(
    mut sources: Vec<Site>,
    mut sinks: Vec<Site>,
    cost: &Cost,
    excess: f64,
    context: &Context,
) -> Result<Vec<Shipment>, Halt> {
    arrange(&mut sources);
    arrange(&mut sinks);
    let mut shipments = refine(&sources, &sinks, cost, excess, context)?;
    for shipment in &mut shipments {
        (shipment.from, shipment.to) = (sources[shipment.from].id, sinks[shipment.to].id);
    }
    Ok(shipments)
}

/// How many sites merge into one.
const GROUP: usize = 4;

/// So few sites on a side that a coarser problem would not repay its making.
const FEW_SITES: usize = 4 * GROUP;

/// What a coarser flow may cost, in its optima: it only suggests arcs.
const COARSE_EXCESS: f64 = 1.02;

/// The most arcs that one source adds to the list in a round. Like the three numbers above, it is
/// empirical: the result keeps its tolerance at any value.
const NEW_ARCS: usize = 4;

/// What pricing finds for one source.
struct Priced {
    arcs: [Option<Arc>; NEW_ARCS],
    /// The most that any arcs from the source could lower the cost by.
    saving: f64,
}

/// The memory of one level of the problem, apart from its list of arcs, which grows.
fn fixed_bytes(sources: usize, sinks: usize) -> usize {
    // Only arcs of the tree carry flow, so there is at most one shipment for each site.
    let per_site = size_of::<Site>() + Simplex::BYTES_PER_NODE + size_of::<Shipment>();
    sources * (per_site + size_of::<Priced>()) + sinks * (per_site + Sinks::BYTES_PER_SINK)
}

fn coarsen(sites: &[Site]) -> Vec<Site> {
    let merge = |group: &[Site]| {
        let mass = group.iter().map(|site| site.mass).sum();
        let mean = |value: fn(&Site) -> f64| {
            let sum: f64 = group.iter().map(|s| value(s) * (s.mass as f64 / mass as f64)).sum();
            sum.clamp(f64::MIN, f64::MAX)
        };
        Site { x: mean(|s| s.x), y: mean(|s| s.y), mass, toll: mean(|s| s.toll), id: 0 }
    };
    sites.chunks(GROUP).map(merge).collect()
}

/// Like [`solve`], for arranged sites, which the shipments name by position.
fn refine(
    sources: &[Site],
    sinks: &[Site],
    cost: &Cost,
    excess: f64,
    context: &Context,
) -> Result<Vec<Shipment>, Halt> {
    let _memory = context.reserve(fixed_bytes(sources.len(), sinks.len()), NETWORK)?;
    let mut network = Network::new(sources, sinks, cost, context)?;
    if sources.len().min(sinks.len()) > FEW_SITES {
        let members = |group: usize, len: usize| group * GROUP..len.min((group + 1) * GROUP);
        let excess = excess.max(COARSE_EXCESS);
        for coarse in refine(&coarsen(sources), &coarsen(sinks), cost, excess, context)? {
            for source in members(coarse.from, sources.len()) {
                for sink in members(coarse.to, sinks.len()) {
                    if let Some(arc) = network.arc(source, sink) {
                        network.arcs.push(arc)?;
                    }
                }
            }
        }
    }
    loop {
        network.simplex.optimize(&network.arcs, context)?;
        let priced = network.price(context)?;
        let possible_saving: f64 = priced.iter().map(|source| source.saving).sum();
        let mut arcs = priced.iter().flat_map(|source| &source.arcs).flatten().copied().peekable();
        let flows = network.simplex.flows();
        let total: f64 = flows.map(|(arc, mass)| arc.cost as f64 * mass as f64).sum();
        if arcs.peek().is_none() || excess > 1.0 && total <= excess * (total - possible_saving) {
            return Ok(network.shipments());
        }
        network.arcs.extend(arcs)?;
    }
}

/// A flow, and the arcs that it may use. Its nodes are the sources, the sinks and the reservoir.
struct Network<'a> {
    sources: &'a [Site],
    sinks: &'a [Site],
    cost: &'a Cost,
    /// What a cost of 1 comes to in the integers of the simplex method.
    scale: f64,
    simplex: Simplex,
    arcs: BudgetVec<Arc>,
    index: Sinks,
}

impl<'a> Network<'a> {
    fn new(
        sources: &'a [Site],
        sinks: &'a [Site],
        cost: &'a Cost,
        context: &Context,
    ) -> Result<Self, Halt> {
        /// Keeps the scale finite where every toll is 0.
        const LEAST_TOLL: f64 = 1e-200;
        let nodes = sources.len() + sinks.len();
        let sites = sources.iter().chain(sinks);
        let largest = sites.clone().fold(LEAST_TOLL, |toll, site| site.toll.max(toll));
        let scale = Simplex::largest_toll(nodes) / largest;
        let terminals = sites.enumerate().map(|(node, site)| {
            (if node < sources.len() { site.mass } else { -site.mass }, (site.toll * scale) as i64)
        });
        let reservoir = nodes as u32;
        let arcs = terminals.clone().zip(0..).map(|((supply, cost), node)| match supply {
            0.. => Arc { from: node, to: reservoir, cost },
            _ => Arc { from: reservoir, to: node, cost },
        });
        let arcs = BudgetVec::collect(arcs, NETWORK, context)?;
        let simplex = Simplex::new(terminals);
        Ok(Self { sources, sinks, cost, scale, simplex, arcs, index: Sinks::new(sinks) })
    }

    /// The arc between two sites, unless going by way of the reservoir is as cheap.
    fn arc(&self, source: usize, sink: usize) -> Option<Arc> {
        let (from, to) = (&self.sources[source], &self.sinks[sink]);
        let cost = self.cost.of_move(from.x - to.x, from.y - to.y);
        (cost < from.toll + to.toll).then(|| Arc {
            from: source as u32,
            to: (self.sources.len() + sink) as u32,
            cost: (cost * self.scale) as i64,
        })
    }

    /// For each source, arcs that would lower the cost.
    fn price(&mut self, context: &Context) -> Result<Vec<Priced>, Halt> {
        /// Roughly, since most leaves are ruled out whole.
        const SINKS_IN_A_NANOSECOND: usize = 64;
        let (ours, theirs) = self.simplex.potentials().split_at(self.sources.len());
        let theirs = theirs[..self.sinks.len()].iter();
        self.index.set_potentials(theirs.map(|&potential| potential as f64 / self.scale));
        let price = |source: usize| {
            context.check()?;
            let site = &self.sources[source];
            // The margin is for rounding, which must not make an arc of the tree look better.
            let limit = (ours[source] - 2) as f64 / self.scale;
            let cost = *self.cost;
            let mut offers = dispatch!(context.simd(), simd => {
                specialized!(cost => self.index.offers(simd, site, limit, cost))
            });
            offers.sort_unstable_by(|x, y| x.price.total_cmp(&y.price));
            let arcs = std::array::from_fn(|rank| {
                let Offer { price, sink } = offers[rank];
                let arc = if price < limit { self.arc(source, sink) } else { None };
                arc.filter(|arc| self.simplex.reduced_cost(arc) < 0)
            });
            Ok(Priced { arcs, saving: (limit - offers[0].price) * self.scale * site.mass as f64 })
        };
        let nanoseconds = self.sinks.len() / SINKS_IN_A_NANOSECOND;
        (0..self.sources.len())
            .into_par_iter()
            .with_min_len(grain(nanoseconds))
            .map(price)
            .collect()
    }

    fn shipments(&self) -> Vec<Shipment> {
        let sources = self.sources.len();
        let reservoir = self.sources.len() + self.sinks.len();
        let flows =
            self.simplex.flows().map(|(arc, mass)| (arc.from as usize, arc.to as usize, mass));
        flows
            .filter(|&(from, to, _)| from != reservoir && to != reservoir)
            .map(|(from, to, mass)| Shipment { from, to: to - sources, mass })
            .collect()
    }
}
