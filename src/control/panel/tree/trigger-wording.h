/* Puts triggers and their actions into words. */
#pragma once

#include "control/panel/tree/wording.h"

void tl_describe_triggers (const TlNode *heading, TlLook *look);
void tl_describe_trigger (const TlNode *node, TlLook *look);
void tl_describe_action (const TlNode *node, TlLook *look);
