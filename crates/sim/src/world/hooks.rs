//! What features offer outside the step: answers to interventions, things to draw, and figures.

use throng_model::Figures;
use throng_model::frame::PersonView;
use throng_model::intervention::Intervention;
use throng_model::prop::{Field, Prop};

use super::inspect::Inspection;
use crate::prelude::*;

pub type Gather<T> = fn(&World, &mut T);

/// Each list is called in the order in which plugins were added.
#[derive(Resource, Clone, Default)]
pub struct Hooks {
    pub interventions: Vec<fn(&mut World, &Intervention)>,
    pub props: Vec<Gather<Vec<Prop>>>,
    pub scenery: Vec<Gather<Vec<Prop>>>,
    pub fields: Vec<Gather<Vec<Field>>>,
    pub figures: Vec<Gather<Figures>>,
    pub views: Vec<fn(&World, EntityRef, &mut PersonView)>,
    pub inspections: Vec<fn(&World, EntityRef, &mut Inspection)>,
}

pub trait HooksApp {
    /// `apply` gets every intervention, already checked, and acts on those that concern it.
    fn on_intervention(&mut self, apply: fn(&mut World, &Intervention)) -> &mut Self;
    /// Things to draw that change. Asked for every drawn frame.
    fn add_props(&mut self, gather: Gather<Vec<Prop>>) -> &mut Self;
    /// Things to draw that never change.
    fn add_scenery(&mut self, gather: Gather<Vec<Prop>>) -> &mut Self;
    fn add_fields(&mut self, gather: Gather<Vec<Field>>) -> &mut Self;
    /// Results, for summaries, expectations and studies.
    fn add_figures(&mut self, gather: Gather<Figures>) -> &mut Self;
    /// Fills in part of how each person appears in a frame.
    fn add_view(&mut self, fill: fn(&World, EntityRef, &mut PersonView)) -> &mut Self;
    /// Fills in part of what is told of a person who is asked about.
    fn add_inspection(&mut self, fill: fn(&World, EntityRef, &mut Inspection)) -> &mut Self;
}

fn hook(app: &mut App, add: impl FnOnce(&mut Hooks)) -> &mut App {
    add(&mut app.world_mut().get_resource_or_init());
    app
}

impl HooksApp for App {
    fn on_intervention(&mut self, apply: fn(&mut World, &Intervention)) -> &mut Self {
        hook(self, |hooks| hooks.interventions.push(apply))
    }

    fn add_props(&mut self, gather: Gather<Vec<Prop>>) -> &mut Self {
        hook(self, |hooks| hooks.props.push(gather))
    }

    fn add_scenery(&mut self, gather: Gather<Vec<Prop>>) -> &mut Self {
        hook(self, |hooks| hooks.scenery.push(gather))
    }

    fn add_fields(&mut self, gather: Gather<Vec<Field>>) -> &mut Self {
        hook(self, |hooks| hooks.fields.push(gather))
    }

    fn add_figures(&mut self, gather: Gather<Figures>) -> &mut Self {
        hook(self, |hooks| hooks.figures.push(gather))
    }

    fn add_view(&mut self, fill: fn(&World, EntityRef, &mut PersonView)) -> &mut Self {
        hook(self, |hooks| hooks.views.push(fill))
    }

    fn add_inspection(&mut self, fill: fn(&World, EntityRef, &mut Inspection)) -> &mut Self {
        hook(self, |hooks| hooks.inspections.push(fill))
    }
}
