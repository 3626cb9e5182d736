/* The validation rules that need no source text, for the original and for mutants alike. */
#pragma once

#include "model/model.h"

/* Every rule, over every declaration. */
void check_model(const Model *model, Diags *diags);
/* Only the rules that the patch can break, given that the unedited model is valid. The first error
 * is the one that check_model would give first. */
void check_patch(const Model *model, Diags *diags);
