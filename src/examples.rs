//! Questions that people really ask, each with a scenario that answers it.

use leptos::ev::MouseEvent;
use leptos::prelude::*;

use crate::state::app;
use crate::widgets::{block, span, text};

struct Example {
    question: &'static str,
    answer: &'static str,
    /// Canonical, so that the page recognises it when it is open.
    link: &'static str,
}

const EXAMPLES: [Example; 11] = [
    Example {
        question: "How many work-groups do I have?",
        answer: "The global size divided by the local size: here 4,194,304. The GPU has no say in that.",
        link: "device=tahiti&api=opencl1.2&local=256&global=1073741824&regs=16&tab=launch",
    },
    Example {
        question: "How many run at once?",
        answer: "What one CU holds, times the CUs. Local memory allows 4 on each of 32, so 128.",
        link: "device=tahiti&local=256&global=1048576&regs=16&lds=16384",
    },
    Example {
        question: "Why launch more groups than fit?",
        answer: "The rest queue and start as others end, so many rounds hide a poor last one. With only 529 blocks for 528 places, one block doubles the time.",
        link: "device=h100-sxm&local=256&groups=529&regs=64&tab=launch",
    },
    Example {
        question: "Does a compute unit run one group at a time?",
        answer: "No. This one holds 40 groups of one wavefront, and runs another whenever one waits for memory.",
        link: "device=tahiti&local=64&regs=16",
    },
    Example {
        question: "How do the global and local size relate?",
        answer: "The local size must divide the global size, and only the local size has the small limit. 512 does not divide 20,000.",
        link: "device=gtx-280&api=opencl1.2&local=512&global=20000",
    },
    Example {
        question: "What do I do with a prime-sized matrix?",
        answer: "Pad the global size to a multiple of the local size, and let the excess work-items do nothing.",
        link: "device=gtx-280&api=opencl1.2&local=16x16&global=1009x1013&tab=launch",
    },
    Example {
        question: "What is my wavefront size?",
        answer: "It depends on the chip: 32 on this Cedar, 64 on most AMD GPUs before RDNA, 32 on NVIDIA. Pick your GPU and read it under the name.",
        link: "device=cedar&local=128&regs=31",
    },
    Example {
        question: "Why “too many resources requested for launch”?",
        answer: "The block's registers do not fit in one SM. After rounding, 162 registers allow 384 threads, not the 404 of plain division.",
        link: "device=sm_89&api=cuda&local=512&regs=162",
    },
    Example {
        question: "Why does using fewer registers gain nothing?",
        answer: "Two limits can bind at once. Here VGPRs and local memory each allow 8 work-groups, so both must fall.",
        link: "device=hd-7870&api=opencl1.2&local=16x8&global=320x160&regs=52&sgprs=32&lds=8192",
    },
    Example {
        question: "Is 100% occupancy the end?",
        answer: "No. It says what a CU could hold. This launch has 20 work-groups for 200 places, and fills a tenth of the GPU.",
        link: "device=hd-7870&api=opencl1.2&local=256&global=5120&regs=16",
    },
    Example {
        question: "How is latency hidden?",
        answer: "While one warp waits for memory, others run. Twice the bytes in flight per thread need half the warps.",
        link: "device=h100-sxm&local=256&regs=64&in_flight=16&tab=latency",
    },
];

/// The links alone, so that recognising an example does not bring every text into the first download.
const LINKS: [&str; EXAMPLES.len()] = {
    let mut links = [""; EXAMPLES.len()];
    let mut at = 0;
    while at < links.len() {
        links[at] = EXAMPLES[at].link;
        at += 1;
    }
    links
};

/// A canonical link ends with its tab and theme.
fn without_view(link: &str) -> &str {
    link.find("&tab=").or(link.find("&theme=")).map_or(link, |end| &link[..end])
}

pub fn position(link: &str) -> Option<usize> {
    LINKS.iter().position(|known| without_view(known) == without_view(link))
}

pub fn answer(position: usize) -> AnyView {
    let Example { question, answer, .. } = EXAMPLES[position];
    block("example", vec![span("question", text(question)), text(format!(" {answer}"))])
}

pub fn list(chosen: Callback<()>) -> AnyView {
    let app = app();
    let entry = move |Example { question, answer, link }| {
        let open = move |event: MouseEvent| {
            if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
                event.prevent_default();
                app.go(link);
                chosen.run(());
            }
        };
        view! { <li><a href=format!("?{link}") on:click=open>{question}<small>{answer}</small></a></li> }
    };
    view! { <ul>{EXAMPLES.into_iter().map(entry).collect_view()}</ul> }.into_any()
}

#[cfg(test)]
mod tests {
    use wavefit_engine::{Scenario, analyze};

    #[test]
    fn each_example_is_canonical_and_shows_what_its_answer_says() {
        let expected = [
            (true, 10),
            (true, 4),
            (true, 4),
            (true, 40),
            (false, 2),
            (false, 4),
            (true, 2),
            (false, 0),
            (true, 8),
            (true, 10),
            (true, 4),
        ];
        for (example, (valid, groups)) in super::EXAMPLES.iter().zip(expected) {
            let report = analyze(&Scenario::from_link(example.link).unwrap());
            assert_eq!(
                (report.link.as_str(), report.valid, report.groups_per_unit),
                (example.link, valid, Some(groups))
            );
        }
    }
}
