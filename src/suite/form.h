/* How each step is spelled in a suite: the one table that the reader and the writer share. */
#pragma once

#include "suite/suite.h"

enum {
    VERSION_DOTTED_KEYS = 26,
    VERSION_EVENT_CLAIMS = 44,
    VERSION_SHORTHAND = 52,
    PURPOSE_LIMIT = 200,
};

/* Where a member is kept in a Step, and how it is spelled. `FORMS` are value forms by field. */
typedef enum Slot {
    SLOT_COMMAND, /* these five are `subject` */
    SLOT_EVENT,
    SLOT_ERROR,
    SLOT_VIEW,
    SLOT_ESTABLISHED_ENTITY,
    SLOT_OUTCOME, /* `subject` and `qualifier` */
    SLOT_ACTOR,   /* these four are `qualifier` */
    SLOT_ACTOR_OR_NULL,
    SLOT_BINDING,
    SLOT_QUALIFIER,
    SLOT_ENTITY,
    SLOT_INSTANCE,
    SLOT_VALUES_FORMS,
    SLOT_VALUES_PLAIN,
    SLOT_EXTRA_FORMS,
    SLOT_EXTRA_FORM,
    SLOT_EXTRA_OBJECT,
    SLOT_EXTRA_PLAIN,
    SLOT_SHAPE,
    SLOT_EXPECTATION,
    SLOT_UNPUBLISHED,
    SLOT_NATURAL, /* these four are `number` */
    SLOT_POSITIVE,
    SLOT_OFFSET,
    SLOT_DURATION,
    SLOT_FLAG,
    SLOT_DETAIL,
} Slot;

typedef struct FormMember {
    const char *key;
    Slot slot;
    bool is_optional; /* and left out when empty */
} FormMember;

enum { FORM_MEMBER_LIMIT = 6 };

typedef struct StepForm {
    const char *tag;
    StepKind kind;
    unsigned version;
    FormMember members[FORM_MEMBER_LIMIT + 1]; /* ends at a NULL key */
} StepForm;

const StepForm *step_form(const Step *step);
const StepForm *step_form_named(const char *tag);

/* The suite's words for enumerators. A lookup gives -1 for any other word. */
const char *expectation_word(ExpectationKind kind);
int expectation_named(const char *word);
const char *subject_kind_word(SubjectKind kind);
int subject_kind_named(const char *word);
/* `string`, `enum`, `list` and so on; NULL for a kind that no leaf holds. */
const char *holds_word(TypeKind kind);
int holds_named(const char *word);
const char *presence_word(Presence presence);
int presence_named(const char *word);
/* The key of the owner in an outcome's or a transition's name; NULL for the other kinds. */
const char *subject_owner_key(SubjectKind kind);

bool purpose_is_valid(const char *purpose);

/* A purpose holds none of these. */
static inline bool scalar_is_control(uint32_t scalar)
{
    return scalar < 0x20 || (scalar >= 0x7f && scalar < 0xa0);
}
