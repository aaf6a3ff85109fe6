// Pointers kept in memory and in constant tables.
#include <cstdint>

namespace {

struct Node {
  Node* next;
  uint8_t key;
};

constexpr const char* kWords[] = {"warp", "weft", "shed", "heddle"};

}  // namespace

extern "C" void linked_list(const uint8_t* in, char* out, int count) {
  Node nodes[64];
  Node* head = nullptr;
  for (int i = 0; i < count; ++i) {
    Node** link = &head;
    while (*link && (*link)->key < in[i]) link = &(*link)->next;
    nodes[i] = {*link, in[i]};
    *link = &nodes[i];
  }
  for (const Node* node = head; node; node = node->next) {
    for (const char* letter = kWords[node->key % 4]; *letter; ++letter) *out++ = *letter;
    *out++ = static_cast<char>(node - nodes);
  }
}
