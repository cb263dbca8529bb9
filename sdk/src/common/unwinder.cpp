// A process can hold two unwinders: libgcc's, and the libunwind that GStreamer brings. Each library
// is bound to the one that comes first when it is loaded, so libstdc++ may have one and a later
// library the other. An exception that passes through that library then crashes, because the
// personality routine reads one unwinder's state with the other's functions.
//
// libstdc++ may have either, and others depend on its choice. So we follow it, by rewriting entries
// of the global offset table. A wrapper in our own code would not reach yaml-cpp or oneTBB.

#include <rowflow/unwinder.hpp>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <new>
#include <string_view>
#include <vector>

namespace rowflow::detail {
namespace {

constexpr const char* kPersonality = "__gxx_personality_v0";
/// The personality routine calls this before any other function of the unwinder.
constexpr const char* kFirstUnwinderCall = "_Unwind_GetLanguageSpecificData";
constexpr std::string_view kUnwinderPrefix = "_Unwind_";

template <class T> T* at_address(std::uintptr_t address) {
  return reinterpret_cast<T*>(address); // NOLINT(performance-no-int-to-ptr): ELF has only integers.
}

/// A program or a shared library in memory: 64-bit ELF with RELA, as on x86-64 and aarch64.
class LoadedObject {
public:
  explicit LoadedObject(const dl_phdr_info& info)
      : path_(info.dlpi_name), base_(info.dlpi_addr), segments_(info.dlpi_phdr),
        segments_end_(info.dlpi_phdr + info.dlpi_phnum) {}

  [[nodiscard]] const char* path() const { return path_; }

  [[nodiscard]] bool holds(const void* address) const {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - base_;
    return std::any_of(segments_, segments_end_, [&](const Elf64_Phdr& segment) {
      return segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
    });
  }

  [[nodiscard]] bool needs(const LoadedObject& other) const {
    const Elf64_Xword soname = other.value(DT_SONAME);
    bool is_needed = false;
    if (soname != 0) {
      for_each_entry(DT_NEEDED, [&](Elf64_Xword name) {
        is_needed = is_needed || std::string_view(text(name)) == other.text(soname);
      });
    }
    return is_needed;
  }

  /// Calls `visit(name, slot)` for each place where the loader puts a symbol's address.
  template <class Visit> void for_each_slot(Visit visit) const {
    const auto* symbols = table<Elf64_Sym>(DT_SYMTAB);
    const char* names = table<char>(DT_STRTAB);
    const auto scan = [&](const Elf64_Rela* relocations, std::size_t first, std::size_t bytes) {
      for (std::size_t index = first; index < bytes / sizeof(Elf64_Rela); ++index) {
        const Elf64_Rela& relocation = relocations[index];
        if (const std::size_t symbol = ELF64_R_SYM(relocation.r_info); symbol != STN_UNDEF) {
          visit(names + symbols[symbol].st_name, at_address<void*>(base_ + relocation.r_offset));
        }
      }
    };
    scan(table<Elf64_Rela>(DT_RELA), value(DT_RELACOUNT), value(DT_RELASZ));
    scan(table<Elf64_Rela>(DT_JMPREL), 0, value(DT_PLTRELSZ));
  }

  /// Null if it does not refer to the symbol. Until a lazy binding is made, an address of its own.
  [[nodiscard]] void* binding_of(std::string_view symbol) const {
    void* address = nullptr;
    for_each_slot([&](const char* name, void** slot) {
      // The first, since on aarch64 a lazy slot follows the personality routine's eager one.
      if (address == nullptr && name == symbol) {
        address = __atomic_load_n(slot, __ATOMIC_RELAXED);
      }
    });
    return address;
  }

  /// Other threads may be calling through the slot.
  void rebind(void** slot, void* address) const {
    if (__atomic_load_n(slot, __ATOMIC_RELAXED) == address) {
      return;
    }
    const auto page_size = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    const auto page_of = [&](std::uintptr_t byte) { return byte - byte % page_size; };
    const std::uintptr_t page = page_of(reinterpret_cast<std::uintptr_t>(slot));
    // The loader rounds both ends of RELRO down.
    const Elf64_Phdr* relro = find_segment(PT_GNU_RELRO);
    const bool is_read_only = relro != nullptr && page >= page_of(base_ + relro->p_vaddr) &&
                              page < page_of(base_ + relro->p_vaddr + relro->p_memsz);
    if (is_read_only && mprotect(at_address<void>(page), page_size, PROT_READ | PROT_WRITE) != 0) {
      return;
    }
    __atomic_store_n(slot, address, __ATOMIC_RELAXED);
    if (is_read_only) {
      mprotect(at_address<void>(page), page_size, PROT_READ);
    }
  }

private:
  [[nodiscard]] const Elf64_Phdr* find_segment(Elf64_Word type) const {
    const Elf64_Phdr* found = std::find_if(
        segments_, segments_end_, [&](const Elf64_Phdr& each) { return each.p_type == type; });
    return found != segments_end_ ? found : nullptr;
  }

  template <class Visit> void for_each_entry(Elf64_Sxword tag, Visit visit) const {
    if (const Elf64_Phdr* dynamic = find_segment(PT_DYNAMIC)) {
      for (const auto* entry = at_address<const Elf64_Dyn>(base_ + dynamic->p_vaddr);
           entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == tag) {
          visit(entry->d_un.d_val);
        }
      }
    }
  }

  [[nodiscard]] Elf64_Xword value(Elf64_Sxword tag) const {
    Elf64_Xword found = 0;
    for_each_entry(tag, [&](Elf64_Xword each) { found = each; });
    return found;
  }

  /// glibc has added the base already, unless the dynamic section is read-only.
  template <class T> [[nodiscard]] const T* table(Elf64_Sxword tag) const {
    const Elf64_Xword address = value(tag);
    return at_address<const T>(address < base_ ? base_ + address : address);
  }

  [[nodiscard]] const char* text(Elf64_Xword offset) const {
    return table<char>(DT_STRTAB) + offset;
  }

  const char* path_;
  std::uintptr_t base_;
  const Elf64_Phdr* segments_;
  const Elf64_Phdr* segments_end_;
};

using LoadedObjects = std::vector<LoadedObject>;

/// They stay, since the loader unloads nothing while it runs a library's initialisers.
LoadedObjects list_loaded_objects() {
  // Counted first, so that nothing is thrown through the loader.
  std::size_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* /*info*/, std::size_t /*size*/, void* total) {
        ++*static_cast<std::size_t*>(total);
        return 0;
      },
      &count);
  LoadedObjects objects;
  objects.reserve(count);
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
        static_cast<LoadedObjects*>(list)->emplace_back(*info);
        return 0;
      },
      &objects);
  return objects;
}

const LoadedObject* holder_of(const LoadedObjects& objects, const void* address) {
  const auto found = std::find_if(objects.begin(), objects.end(),
                                  [&](const LoadedObject& each) { return each.holds(address); });
  return found != objects.end() ? &*found : nullptr;
}

std::vector<const LoadedObject*> with_dependencies(const LoadedObjects& objects,
                                                   const LoadedObject& root) {
  std::vector<const LoadedObject*> found{&root};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const LoadedObject& object : objects) {
      if (std::find(found.begin(), found.end(), &object) == found.end() &&
          found[next]->needs(object)) {
        found.push_back(&object);
      }
    }
  }
  return found;
}

/// `scope` is what `dlsym` takes.
void bind_to_unwinder(const LoadedObject& object, void* scope) {
  object.for_each_slot([&](const char* name, void** slot) {
    if (std::string_view(name).substr(0, kUnwinderPrefix.size()) == kUnwinderPrefix) {
      if (void* function = dlsym(scope, name)) {
        object.rebind(slot, function);
      }
    }
  });
}

} // namespace

bool bind_unwinder(const void* address) noexcept try {
  const LoadedObjects objects = list_loaded_objects();
  const LoadedObject* root = holder_of(objects, address);
  const LoadedObject* sdk = holder_of(objects, kPersonality);
  const void* personality = sdk != nullptr ? sdk->binding_of(kPersonality) : nullptr;
  const LoadedObject* runtime = holder_of(objects, personality);
  const void* first_call = runtime != nullptr ? runtime->binding_of(kFirstUnwinderCall) : nullptr;
  if (root == nullptr || first_call == nullptr) {
    return false; // The runtime and its unwinder are linked together statically.
  }

  // A runtime that is bound lazily and has not thrown yet gets now what it would have got then.
  const void* usual = dlsym(RTLD_DEFAULT, kFirstUnwinderCall);
  if (runtime->holds(first_call)) {
    first_call = usual;
  }
  const LoadedObject* unwinder = holder_of(objects, first_call);
  if (unwinder == nullptr) {
    return false;
  }
  // The usual search is kept where it is right, since it leads through a sanitizer's interceptors.
  // The handle is never closed: the unwinder must outlive what is bound to it.
  void* scope =
      first_call == usual ? RTLD_DEFAULT : dlopen(unwinder->path(), RTLD_LAZY | RTLD_NOLOAD);

  // These two may have lazy bindings still to make, which would go to the other unwinder.
  bind_to_unwinder(*runtime, scope);
  bind_to_unwinder(*unwinder, scope);
  for (const LoadedObject* object : with_dependencies(objects, *root)) {
    if (object->binding_of(kPersonality) == personality) {
      bind_to_unwinder(*object, scope);
    }
  }
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

} // namespace rowflow::detail
