/* `<view>/aggregate`, and `<view>/grant/read/...`. */
#include "synth/probes.h"
#include "synth/units.h"

/* Also for a view that no command's own outcome fills: the grammar of ids has no other place. */
static void write_view(Work *work, const Unit *unit)
{
    const View *view = unit->subject;
    if (view_host(work, view))
        return;
    const char *id = work_join(work, view->name, "/aggregate", NULL);
    Script script = script_begin(work);
    uint32_t blank = script.step_count;
    Reached reached;
    if (!view->is_aggregate && reach_shown_row(&script, view, &reached) &&
        observe_view(&reached.after, view, reached.params, reached.others))
        script = reached.after;
    probe_view_order(&script, view, id);
    probe_view_rows(&script, view);
    if (script.step_count > blank)
        script_finish(&script, id,
                      work_join(work, "`", view->name, "` shows what its rows make it", NULL),
                      (Subject){SUBJECT_VIEW, view->name, NULL});
    else
        work_refuse(work, view->is_aggregate ? "ESS-SYNTH-017" : "ESS-SYNTH-001", id,
                    work_join(work, "view ", view->name, NULL),
                    "no row that it shows can be arranged");
}

static void write_denied_reads(Work *work, const Unit *unit)
{
    const View *view = unit->subject;
    Script script = script_begin(work);
    uint32_t blank = script.step_count;
    const Value *params = observe_params(&script, view, NULL, NULL);
    EACH (actor, work->model.spec->actors) {
        if ((*actor)->is_system || view_is_granted(view, *actor))
            continue;
        observe_as(&script, *actor);
        *script_add(&script) =
            (Step){.kind = STEP_QUERY_VIEW, .subject = view->name, .values = params};
        *script_add(&script) = (Step){.kind = STEP_EXPECT_NOT_GRANTED, .qualifier = (*actor)->name};
    }
    if (script.step_count > blank)
        script_finish(
            &script, work_join(work, view->name, "/grant/read/denied", NULL),
            work_join(work, "`", view->name, "` is closed to each actor without its grant", NULL),
            (Subject){SUBJECT_VIEW, view->name, NULL});
}

static void write_admitted_read(Work *work, const Unit *unit)
{
    const View *view = unit->subject;
    const Actor *actor = unit->detail;
    Script script = script_begin(work);
    observe_as(&script, actor);
    if (observe_view(&script, view, observe_params(&script, view, NULL, NULL), (Rows){0}))
        script_finish(&script,
                      work_join(work, view->name, "/grant/read/admitted/", actor->name, NULL),
                      work_join(work, "`", actor->name, "` may read `", view->name, "`", NULL),
                      (Subject){SUBJECT_VIEW, view->name, NULL});
}

void list_view_units(UnitList *list)
{
    EACH (view, list->spec->views) {
        if (!view_is_in_scope(*view, list->options.component))
            continue;
        PUSH(list->arena, list->units, (Unit){write_view, *view, NULL});
        const Component *owner = (*view)->domain->owner;
        if ((*view)->readers.count == 0 || !owner || !owner->is_served)
            continue;
        PUSH(list->arena, list->units, (Unit){write_denied_reads, *view, NULL});
        EACH (reader, (*view)->readers)
            if (!(*reader)->is_system)
                PUSH(list->arena, list->units, (Unit){write_admitted_read, *view, *reader});
    }
}
