/* A predicate, as a suite's `satisfies` and as a guard over inputs of many types. */
#include "base/yaml.h"
#include "fuzz/fuzz.h"
#include "model/print.h"

static const char GUARDED[] =
    "format: ess/37\nsystem: a\ndomain: a.b\nerrors: [{name: a.b.No}]\ntypes:\n"
    "- {name: a.b.Way, kind: enum, variants: [Web, Store]}\n"
    "- {name: a.b.Term, kind: struct, fields: [{name: days, type: Integer}]}\n"
    "commands:\n- name: a.b.Do\n  input:\n"
    "  - {name: n, type: Integer}\n  - {name: m, type: Integer}\n  - {name: d, type: Decimal}\n"
    "  - {name: sku, type: String}\n  - {name: code, type: String}\n"
    "  - {name: way, type: a.b.Way}\n  - {name: term, type: a.b.Term}\n"
    "  - {name: gift, type: Optional<Boolean>}\n  - {name: tags, type: List<String>}\n"
    "  - {name: at, type: Timestamp}\n  - {name: due, type: Timestamp}\n"
    "  outcomes:\n  - {name: yes, accepts: nothing}\n"
    "  - name: no\n    error: a.b.No\n    when: ";

static const Spec *load_guard(Arena *arena, const Value *document, Diags *diags)
{
    Text text = {.arena = arena};
    text_add(&text, GUARDED);
    yaml_write_flow(&text, document);
    const char *bytes = text_string(&text);
    return load_spec_texts(arena, &(SourceText){"a.yaml", bytes, text.length}, 1, diags);
}

void fuzz_one(Arena *arena, Parts parts)
{
    Diags diags = {.arena = arena};
    SourceText part = parts.items[0];
    const Yaml *root = yaml_read_bytes(arena, "when", "when", part.bytes, part.length, &diags);
    const Value *document = root ? yaml_to_value(arena, root) : NULL;
    if (!document)
        return;
    const Pred *untyped = load_row_predicate(arena, document, NULL, &diags);
    if (untyped) {
        pred_display(arena, untyped);
        pred_document(arena, untyped);
    }
    const Spec *spec = load_guard(arena, document, &diags);
    fuzz_show_diags(&diags);
    if (spec)
        fuzz_use_spec(arena, spec, part.length);
}
