#include "gate/stamp.h"

#include "base/json.h"
#include "base/sha256.h"

/* The keys by which a declaration reads or writes a row's state without saying `state`. */
static const char *const STATE_KEYS[] = {
    "creates",     "deletes",          "moves",
    "into",        "lifecycle",        "when_subject_state",
    "wrong_state", "unknown_instance", "when_state_changes",
    "when_state",  "when_related",     "existing_instance",
    NULL,
};

typedef struct Words {
    Arena *arena;
    Strings list;
} Words;

typedef struct Stamping {
    Arena *arena;
    const Graph *graph;
    Map included;
    Declareds declarations;
    Strings lines;
} Stamping;

static void add_words(void *context, const char *text)
{
    Words *words = context;
    if (strings_contain(strings_of(STATE_KEYS), text))
        PUSH(words->arena, words->list, "state");
    while (*text) {
        size_t length = 0;
        while (is_ascii_alphanumeric(text[length]) || text[length] == '_')
            length++;
        if (length)
            PUSH(words->arena, words->list, arena_substring(words->arena, text, length));
        text += length ? length : 1;
    }
}

static Strings words_of(Arena *arena, const Value *document)
{
    Words words = {.arena = arena};
    document_each_text(document, add_words, &words);
    return words.list;
}

static bool mentions_any(Arena *arena, const Value *document, Strings wanted)
{
    Strings words = words_of(arena, document);
    EACH (word, wanted)
        if (strings_contain(words, *word))
            return true;
    return false;
}

static const Value *document_of_node(const Declared *node)
{
    return node->document[REVISION_PRESENT];
}

static void add_line(Stamping *stamping, const Declared *node, const Value *document)
{
    Arena *arena = stamping->arena;
    PUSH(arena, stamping->lines,
         arena_format(arena, "%s %s", node->name, json_compact(arena, document)));
}

static void include(Stamping *stamping, Declared *node)
{
    if (map_get(&stamping->included, node))
        return;
    map_put(stamping->arena, &stamping->included, node, node);
    PUSH(stamping->arena, stamping->declarations, node);
    add_line(stamping, node, document_of_node(node));
}

/* A `via` leads to the entity whose identity has its type, and need not name it. */
static void include_named(Stamping *stamping, const Declared *home)
{
    bool follows_identities =
        strings_contain(words_of(stamping->arena, document_of_node(home)), "via");
    for (uint32_t i = 0; i < stamping->declarations.count; i++) {
        const Declared *node = stamping->declarations.items[i];
        bool is_any = node == home || (follows_identities && node->kind == DECLARATION_TYPE) ||
                      node->kind == DECLARATION_COMMAND;
        Declareds named =
            is_any && node->kind == DECLARATION_TYPE ? node->influenced_by : node->names;
        EACH (other, named)
            if (is_any || declared_is_passive(*other))
                include(stamping, *other);
    }
}

static Values outcome_documents(const Declared *command)
{
    const Value *outcomes = value_get(document_of_node(command), "outcomes");
    return outcomes ? outcomes->list : (Values){0};
}

/* The words of the rule itself. A write touches its own field alone. */
static Strings words_of_site(Arena *arena, const Declared *home, const Site *site)
{
    Words words = {.arena = arena};
    if (site->field && site->outcome && site->patch.count &&
        site->patch.items[0].rule == &site->outcome->effect) {
        add_words(&words, site->field->name);
    } else if (home->kind == DECLARATION_ENTITY) {
        add_words(&words, "state");
    } else if (home->kind != DECLARATION_COMMAND) {
        return words_of(arena, document_of_node(home));
    } else if (site->outcome) {
        Values outcomes = outcome_documents(home);
        EACH (outcome, outcomes) {
            const char *name = value_get(*outcome, "name")->text;
            if (string_equal(name, site->outcome->name) ||
                (site->second && string_equal(name, site->second->name)))
                document_each_text(*outcome, add_words, &words);
        }
    }
    return words.list;
}

/* The outcomes that mention a field, and those that guard an input which is written to it. */
static void add_outcomes(Stamping *stamping, const Declared *command, Strings fields)
{
    Arena *arena = stamping->arena;
    Values outcomes = outcome_documents(command);
    Strings wanted = fields;
    UNSHARE(arena, wanted);
    EACH (outcome, outcomes) {
        EACH (field, fields) {
            const Value *source = value_get(value_get(*outcome, "sets"), *field);
            if (source && source->kind == VALUE_TEXT)
                PUSH(arena, wanted, name_last_segment(source->text));
        }
    }
    EACH (outcome, outcomes)
        if (mentions_any(arena, *outcome, wanted))
            add_line(stamping, command, *outcome);
}

static void add_users(Stamping *stamping, const Declared *used, Strings fields)
{
    Map seen = {0};
    EACH (each, used->influences) {
        const Declared *user = *each;
        if (map_get(&seen, user) || map_get(&stamping->included, user))
            continue;
        map_put(stamping->arena, &seen, user, user);
        if (user->kind == DECLARATION_COMMAND)
            add_outcomes(stamping, user, fields);
        else if (user->kind == DECLARATION_VIEW &&
                 mentions_any(stamping->arena, document_of_node(user), fields))
            add_line(stamping, user, document_of_node(user));
    }
}

static void add_users_of_entity(Stamping *stamping, const Entity *entity, Strings words)
{
    Strings fields = {0};
    EACH (slot, entity->slots)
        if (slot != &entity->slots.items[SLOT_IDENTITY] && strings_contain(words, slot->name))
            PUSH(stamping->arena, fields, slot->name);
    if (!fields.count)
        return;
    add_users(stamping, graph_find(stamping->graph, DECLARATION_ENTITY, entity->name), fields);
    const Declared *identity = graph_find(stamping->graph, DECLARATION_TYPE,
                                          entity->slots.items[SLOT_IDENTITY].type->name);
    if (identity)
        add_users(stamping, identity, fields);
}

/* The bindings that invoke a command, or that its events start. */
static void add_bindings(Stamping *stamping, const Declared *node)
{
    EACH (user, node->influences)
        if ((*user)->kind == DECLARATION_BINDING)
            add_line(stamping, *user, document_of_node(*user));
}

const char *stamp_of(Arena *arena, const Graph *graph, const Spec *spec, const Site *site)
{
    Arena scratch = {0};
    Stamping stamping = {.arena = &scratch, .graph = graph};
    Declared *home = graph_home(graph, site);
    const char *edit = site->kind == SITE_MUTANT ? site->change : site->reason;
    PUSH(&scratch, stamping.lines, arena_format(&scratch, "%s %s", site->id, edit));
    include(&stamping, home);
    Declareds brought_in = {0};
    graph_collect_named(graph, edit, &brought_in);
    EACH (node, brought_in)
        include(&stamping, *node);
    include_named(&stamping, home);
    Strings words = words_of_site(&scratch, home, site);
    EACH (node, stamping.declarations) {
        if ((*node)->kind == DECLARATION_ENTITY)
            add_users_of_entity(&stamping, spec_entity(spec, (*node)->name), words);
        else if ((*node)->kind == DECLARATION_COMMAND || (*node)->kind == DECLARATION_EVENT)
            add_bindings(&stamping, *node);
    }
    strings_sort_unique(&stamping.lines);
    const char *text = strings_join(&scratch, stamping.lines, "\n");
    const char *stamp = sha256_label(arena, text, strlen(text));
    arena_free(&scratch);
    return stamp;
}
