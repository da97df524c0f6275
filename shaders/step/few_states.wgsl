// Under a rule with up to eight states, the pipeline of step.wgsl carries the states as they are.

alias States = Planes;

fn into_pipeline(planes: Planes) -> States {
    return planes;
}

fn out_of_pipeline(place: u32, y: i32, states: States) -> Planes {
    return states;
}
