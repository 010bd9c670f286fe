//! A chart that a pointer or the arrow keys can read, and a click or Enter can adopt.

use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html::Div;
use leptos::prelude::*;
use wavefit_engine::Scenario;

use crate::drawing::chart::Frame;
use crate::drawing::{Drawing, Point};
use crate::state::app;
use crate::widgets::{live_picture, svg_button, when};

/// A point of a chart: a knob's value, or a group size and a register count.
pub type Spot = (u32, u32);

pub trait Chart: Send + Sync {
    fn title(&self) -> String;
    fn drawing(&self) -> Option<Drawing>;
    fn current(&self) -> Spot;
    /// The spot at a place that is given in fractions of `Frame::SIZE`.
    fn spot_at(&self, place: Point) -> Spot;
    fn step(&self, from: Spot, by: (i32, i32)) -> Spot;
    /// Where a spot is drawn, and what it says.
    fn read(&self, spot: Spot) -> Option<(Point, String)>;
    fn adopt(&self, spot: Spot, scenario: &Scenario) -> Scenario;
}

pub fn explorer(
    name: &'static str,
    make: Box<dyn Fn() -> Option<Box<dyn Chart>> + Send + Sync>,
) -> AnyView {
    let app = app();
    let chart = Memo::new_with_compare(move |_| make(), |_, _| true);
    when(
        move || chart.read().is_some(),
        move || {
            let surface = NodeRef::<Div>::new();
            let cursor = RwSignal::new(None::<Spot>);
            let spot = move |chart: &dyn Chart| cursor.get().unwrap_or_else(|| chart.current());
            let reading = Memo::new(move |_| {
                chart.read().as_deref().and_then(|chart| chart.read(spot(chart)))
            });
            let words = move || reading.get().map(|(_, words)| words).unwrap_or_default();

            let point = move |event: &MouseEvent| {
                let bounds = surface.get_untracked()?.get_bounding_client_rect();
                let scale = Frame::SIZE.0 / bounds.width();
                let (x, y) = (
                    f64::from(event.client_x()) - bounds.left(),
                    f64::from(event.client_y()) - bounds.top(),
                );
                Some(
                    chart
                        .read_untracked()
                        .as_deref()?
                        .spot_at((x * scale / Frame::SIZE.0, y * scale / Frame::SIZE.1)),
                )
            };
            let adopt = move |spot: Option<Spot>| {
                let link = untrack(|| {
                    Some(chart.read().as_deref()?.adopt(spot?, &app.scenario.read()).link())
                });
                link.filter(|link| untrack(|| crate::embed::allows(app, link)))
                    .inspect(|link| app.go(link));
            };
            let key_down = move |event: KeyboardEvent| {
                let by = match event.key().as_str() {
                    "ArrowLeft" => (-1, 0),
                    "ArrowRight" => (1, 0),
                    "ArrowDown" => (0, -1),
                    "ArrowUp" => (0, 1),
                    "Enter" | " " => (0, 0),
                    _ => return,
                };
                event.prevent_default();
                match by {
                    (0, 0) => adopt(cursor.get_untracked()),
                    _ => cursor.set(untrack(|| {
                        chart.read().as_deref().map(|chart| chart.step(spot(chart), by))
                    })),
                }
            };
            // A margin's percentage is of the width on both axes, as the picture's own scale is.
            let offset = move |axis: fn(Point) -> f64| {
                let at = cursor.get().and_then(|_| reading.get()).map_or(0.0, |(at, _)| axis(at));
                format!("{}%", crate::drawing::decimal(100.0 * at / Frame::SIZE.0))
            };
            view! {
                <figure class="chart">
                    <div
                        node_ref=surface
                        class="surface"
                        role="application"
                        tabindex="0"
                        aria-label=move || format!("{}. Arrow keys read a point, and Enter adopts it.", chart.read().as_deref().map(Chart::title).unwrap_or_default())
                        on:mousemove=move |event| cursor.set(point(&event))
                        on:mouseleave=move |_| cursor.set(None)
                        on:blur=move |_| cursor.set(None)
                        on:click=move |event| adopt(point(&event))
                        on:keydown=key_down
                    >
                        {live_picture(Box::new(move || chart.read().as_deref()?.drawing()))}
                        <i hidden=move || cursor.read().is_none() style:margin-left=move || offset(|at| at.0) style:margin-top=move || offset(|at| at.1)></i>
                    </div>
                    <figcaption>
                        <span aria-live=move || if cursor.read().is_some() { "polite" } else { "off" }>{words}</span>
                        {svg_button("SVG", name.into(), move || chart.read().as_deref()?.drawing())}
                    </figcaption>
                </figure>
            }
            .into_any()
        },
    )
}
