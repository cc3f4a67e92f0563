//! A model's conditions as families of graphs.

use xilab_core::{Listed, Model, Relation, Scope};

/// A relation that is drawn along the processes, in a layer of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layered {
    Po,
    PoLoc,
    KeptTso,
    KeptPso,
    Ppo,
    Sem,
    Do,
    Wo,
    Ao,
}

impl Layered {
    /// Whether its layer has copies of the reads, and the writes themselves. The layers of the
    /// others have a helper node for every operation.
    pub fn is_closed(self) -> bool {
        use Layered::*;
        match self {
            Po | PoLoc | KeptTso | KeptPso | Ppo | Sem | Do => true,
            Wo | Ao => false,
        }
    }

    /// Whether it has all of program order on one variable.
    fn keeps_locations(self) -> bool {
        use Layered::*;
        match self {
            Po | PoLoc | Ppo | Sem | Do => true,
            KeptTso | KeptPso | Wo | Ao => false,
        }
    }
}

/// Which pairs of writes from outside a family's graphs are edges in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follows {
    Nothing,
    /// `so`: the pairs of the shared write order in which a write is some read's source.
    Sources,
    /// All pairs of the shared write order.
    Shared,
    /// Those, and the pairs of every other graph. That is for guessing only.
    Everything,
}

/// One graph or, where the scope is per process, a graph for each process. Views on different
/// variables are unconnected parts of one graph.
#[derive(Clone, Debug)]
pub struct Family {
    pub scope: Scope,
    /// Whether its orders are the witness's views.
    pub is_views: bool,
    pub follows: Follows,
    /// Whether the model's conditions keep the shared write order in step with each location.
    pub is_in_coherent_model: bool,
    pub layered: Vec<Layered>,
    /// `local`: a view keeps the order of its own process.
    pub local: bool,
    /// `↦` within a process, and between processes.
    pub rf_within: bool,
    pub rf_between: bool,
    pub fr: bool,
}

impl Family {
    /// The families of a model. The last one constrains the execution most.
    pub fn of(model: &Model) -> Vec<Family> {
        let mut families: Vec<Family> = implied_coherence(model).into_iter().collect();
        for union in model.acyclic() {
            let on_one_variable = union.iter().all(|&relation| stays_on_variable(relation));
            families.push(Family::new(
                if on_one_variable { Scope::Variable } else { Scope::All },
                union,
            ));
        }
        if let Some(views) = model.views() {
            let mut family =
                Family { is_views: true, ..Family::serial(views.scope, &views.respects) };
            // Without `co`, these views hold the write order that final conditions speak of.
            if !model.uses(Relation::Co) && !views.scope.per_process() {
                family.follows = Follows::Shared;
            }
            families.push(family);
        }
        let is_coherent = families.iter().any(|f| f.follows == Follows::Shared && f.is_coherent());
        families.iter_mut().for_each(|family| family.is_in_coherent_model = is_coherent);
        families
    }

    /// One serial view of everything in program order, which every other relation agrees with.
    pub fn one_run() -> Family {
        let serial = Family::serial(Scope::All, &[Relation::Po]);
        Family { follows: Follows::Everything, is_views: true, ..serial }
    }

    /// A view is serial if each read lies after its source, and before the writes after that.
    fn serial(scope: Scope, respects: &[Relation]) -> Family {
        Family::new(scope, &[respects, &[Relation::Rf, Relation::Fr]].concat())
    }

    /// The match is exhaustive, so a new relation cannot go without edges unnoticed.
    fn new(scope: Scope, relations: &[Relation]) -> Family {
        let mut family = Family {
            scope,
            is_views: false,
            follows: Follows::Nothing,
            is_in_coherent_model: false,
            layered: Vec::new(),
            local: false,
            rf_within: false,
            rf_between: false,
            fr: false,
        };
        for &relation in relations {
            match Listed::from(relation) {
                Listed::Po => family.layered.push(Layered::Po),
                Listed::PoLoc => family.layered.push(Layered::PoLoc),
                Listed::KeptTso => family.layered.push(Layered::KeptTso),
                Listed::KeptPso => family.layered.push(Layered::KeptPso),
                Listed::Ppo => family.layered.push(Layered::Ppo),
                Listed::Sem => family.layered.push(Layered::Sem),
                Listed::Do => family.layered.push(Layered::Do),
                Listed::Wo => family.layered.push(Layered::Wo),
                Listed::Ao => family.layered.push(Layered::Ao),
                Listed::Local => family.local = true,
                Listed::Rf => (family.rf_within, family.rf_between) = (true, true),
                Listed::Rfe => family.rf_between = true,
                Listed::Fr => family.fr = true,
                Listed::Co => family.follows = Follows::Shared,
                Listed::So => family.follows = Follows::Sources,
            }
        }
        family
    }

    pub fn has(&self, relation: Layered) -> bool {
        self.layered.contains(&relation)
    }

    /// Whether its graphs order each variable's writes, and so have blocks.
    pub fn orders_writes(&self) -> bool {
        self.fr || self.follows != Follows::Nothing
    }

    /// Whether its graphs keep every process's order on each variable.
    pub fn keeps_locations(&self) -> bool {
        self.layered.iter().any(|relation| relation.keeps_locations())
    }

    /// Whether it asks for a serial view of each variable in program order, and for nothing else.
    pub fn is_only_coherence(&self) -> bool {
        let is_program_order =
            |relation: &Layered| matches!(relation, Layered::Po | Layered::PoLoc);
        self.is_coherent() && self.scope.per_variable() && self.layered.iter().all(is_program_order)
    }

    /// Whether a pair of writes says more than a path between their blocks in one of its graphs:
    /// it does to the other views, and to `sem`, which is made from pairs.
    pub fn needs_every_pair(&self) -> bool {
        self.scope.per_process() || self.has(Layered::Sem)
    }

    /// Whether several graphs of these families must agree on pairs of writes. Coherence does not
    /// count, as the other graphs have its pairs.
    pub fn must_agree<'f>(families: impl Iterator<Item = &'f Family>) -> bool {
        let mut sharing =
            families.filter(|one| one.follows != Follows::Nothing && !one.is_only_coherence());
        sharing.next().is_some_and(|first| first.needs_every_pair() || sharing.next().is_some())
    }

    /// Whether it is one graph that has a serial view of each variable in program order.
    pub fn is_coherent(&self) -> bool {
        !self.scope.per_process() && self.keeps_locations() && self.rf_within && self.fr
    }
}

fn stays_on_variable(relation: Relation) -> bool {
    use Listed::*;
    match Listed::from(relation) {
        PoLoc | Rf | Rfe | Co | Fr | Do | So => true,
        Po | Local | Wo | Ppo | Sem | Ao | KeptTso | KeptPso => false,
    }
}

/// Views that keep their process's order on each variable and agree on `co`, or on `so`, merge
/// into one serial view per variable: put each read right after its source. A `do` without cycles
/// gives such a view too. That view is one small graph, and it shows conflicts that would
/// otherwise be spread over the views of many processes.
fn implied_coherence(model: &Model) -> Option<Family> {
    let coherence = Family::serial(Scope::Variable, &[Relation::Po]);
    let views = model.views().map(|views| Family::new(views.scope, &views.respects));
    let views_agree = views.is_some_and(|views| {
        views.scope.per_process()
            && views.follows != Follows::Nothing
            && (views.local || views.keeps_locations())
    });
    if views_agree {
        Some(Family { follows: Follows::Shared, ..coherence })
    } else {
        model.uses(Relation::Do).then_some(coherence)
    }
}
