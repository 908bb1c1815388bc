//! The two ways of drawing a crowd that the benchmark races: ours, and Bevy's stock one.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_egui::egui;

use super::camera::Orbit;
use super::draw::crowd::dress::{Age, Dress, Role};
use super::draw::crowd::joints::{Bearing, Joints};
use super::draw::shapes::with_alpha;
use super::gpu::figure::{Detail, FIGURE_HEIGHT, figure};
use super::gpu::{Figures, Person, Picture, RenderData, Speck, View};
use super::host;
use super::offscreen::OffscreenRenderer;
use super::palette::Palette;

const SIZE: [u32; 2] = [1280, 720];

/// A square of walking people, all in view, drawn off screen.
pub struct Parade {
    offscreen: OffscreenRenderer,
    /// Where each starts, and the detail of their figure.
    people: Vec<(Vec3, Detail)>,
    orbit: Orbit,
    entities: Vec<Entity>,
    frame: u32,
}

impl Parade {
    /// With `stock`, each person is an entity with a `StandardMaterial`, which does not move its
    /// limbs or cast a shadow. With `finest`, no figure is simplified for being far away.
    pub fn new(count: usize, stock: bool, finest: bool) -> miette::Result<Self> {
        let plugins = if stock { host::stock_plugins() } else { host::plugins() };
        let side = count.isqrt();
        let spots: Vec<_> = (0..count)
            .map(|index| Vec3::new((index % side) as f32, (index / side) as f32, 0.0) * 0.8)
            .collect();
        let mut orbit = Orbit::default();
        orbit.fit(&spots, screen());
        let lens = orbit.lens(screen());
        let detail = |spot| {
            if finest {
                Detail::Near
            } else {
                Detail::for_pixels(lens.points_a_metre(spot) * FIGURE_HEIGHT, false)
            }
        };
        let people = spots.into_iter().map(|spot| (spot, detail(spot))).collect();
        let mut parade = Self {
            offscreen: OffscreenRenderer::new(plugins, SIZE, Msaa::Off)?,
            people,
            orbit,
            entities: Vec::new(),
            frame: 0,
        };
        if stock {
            parade.spawn_entities();
        }
        parade.offscreen.warm_up();
        parade.draw();
        Ok(parade)
    }

    fn spawn_entities(&mut self) {
        let (world, lens) = (self.offscreen.app.world_mut(), self.orbit.lens(screen()));
        let meshes = Detail::ALL.map(figure).map(|figure| {
            let (points, normals): (Vec<_>, Vec<_>) =
                figure.corners.iter().map(|corner| (corner.point, corner.normal)).unzip();
            let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points)
                .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
                .with_inserted_indices(Indices::U16(figure.indices));
            world.resource_mut::<Assets<Mesh>>().add(mesh)
        });
        let materials = [0, 1, 2, 3].map(|kind| {
            let [red, green, blue] = Palette::Usual.kind(kind);
            world.resource_mut::<Assets<StandardMaterial>>().add(Color::srgb_u8(red, green, blue))
        });
        let spawn = |(index, &(spot, detail)): (usize, &(Vec3, Detail))| {
            (
                Mesh3d(meshes[detail as usize].clone()),
                MeshMaterial3d(materials[index % 4].clone()),
                Transform::from_translation(spot),
            )
        };
        self.entities = world.spawn_batch(self.people.iter().enumerate().map(spawn)).collect();
        world.spawn((
            DirectionalLight { illuminance: 3000.0, ..default() },
            Transform::default().looking_to(-super::gpu::SUN, Vec3::Z),
        ));
        let projection = Projection::Perspective(PerspectiveProjection {
            fov: lens.angle(),
            far: 1e4,
            ..default()
        });
        let pose = Transform::from_translation(lens.eye).looking_at(self.orbit.focus, Vec3::Z);
        world.entity_mut(self.offscreen.camera).insert((projection, pose));
    }

    /// Moves everyone, and draws one frame to its end.
    pub fn draw(&mut self) {
        self.frame += 1;
        let (walked, world) = (self.frame as f32 * 0.02, self.offscreen.app.world_mut());
        for (&entity, (spot, _)) in self.entities.iter().zip(&self.people) {
            world.entity_mut(entity).insert(Transform::from_translation(*spot + Vec3::X * walked));
        }
        if self.entities.is_empty() {
            let mut figures = Figures::default();
            for (number, &(spot, detail)) in (0..).zip(&self.people) {
                let top = Palette::Usual.kind(number as usize % 4);
                let point = (spot + Vec3::X * walked).into();
                if detail == Detail::Far {
                    let body = with_alpha(top, 255);
                    figures.specks.push(Speck { point, scale: [1.0; 2], body, crown: body });
                    continue;
                }
                let phase = number as f32 + walked * 4.0;
                let joints = Joints::of(&Bearing { phase, speed: 1.3, ..default() });
                let dress = Dress::new(Role::Public, Age::Adult, number);
                let figure = dress.figure(&joints, FIGURE_HEIGHT, top);
                figures.posed[detail as usize].push(Person { point, ..figure });
            }
            let picture = Picture {
                viewport: Rect::from_corners(Vec2::ZERO, UVec2::from(SIZE).as_vec2()),
                view: View::new(&self.orbit.lens(screen()), 1.0),
                crowds: vec![Arc::new(figures)],
                ..default()
            };
            world.resource_mut::<RenderData>().picture = Arc::new(picture);
        }
        self.offscreen.app.update();
        self.offscreen.wait_for_device();
    }

    /// Those of our own pass, in the last frame.
    pub fn draw_calls(&self) -> usize {
        self.offscreen.app.world().resource::<RenderData>().draw_calls()
    }

    /// The share of the picture that people cover, which shows that they are really drawn.
    pub fn coverage(&mut self) -> miette::Result<f64> {
        let photo = self.offscreen.take()?;
        let pixels = photo.pixels.as_chunks::<4>().0;
        let differs = |pixel: &&[u8; 4]| {
            pixel[..3].iter().zip(pixels[0]).any(|(own, backdrop)| own.abs_diff(backdrop) > 40)
        };
        Ok(pixels.iter().filter(differs).count() as f64 / pixels.len() as f64)
    }
}

fn screen() -> egui::Rect {
    egui::Rect::from_min_size(egui::Pos2::ZERO, SIZE.map(|side| side as f32).into())
}
