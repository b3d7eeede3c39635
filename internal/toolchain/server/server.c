// ferry-llvm makes objects of LLVM text as clang would, by way of the shared library that clang itself uses.
// It loads in half of clang's time, and serves any number of modules.
//
//     ferry-llvm LIBRARY LEVEL CPU [LLVM OPTION]...
//
// Modules arrive on standard input and objects leave on standard output, each after its length in 8 bytes.
// Any failure ends the process without a word: Ferry then gives the text to clang, which explains.
//
// This is C because Go would add a tenth to the time for a small file. It needs none of LLVM's headers.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The part of LLVM's C interface that is used, without the prefix LLVM.
#define INTERFACE(X) \
	X(void, InitializeX86TargetInfo, void) \
	X(void, InitializeX86Target, void) \
	X(void, InitializeX86TargetMC, void) \
	X(void, InitializeX86AsmPrinter, void) \
	X(void, InitializeX86AsmParser, void) \
	X(void, ParseCommandLineOptions, int count, char **words, const char *overview) \
	X(char *, GetHostCPUName, void) \
	X(char *, GetHostCPUFeatures, void) \
	X(int, GetTargetFromTriple, const char *triple, void **target, char **error) \
	X(void *, CreateTargetMachine, void *target, const char *triple, const char *cpu, const char *features, int level, int relocation, int model) \
	X(void *, CreatePassBuilderOptions, void) \
	X(void, PassBuilderOptionsSetLoopInterleaving, void *options, int on) \
	X(void, PassBuilderOptionsSetLoopUnrolling, void *options, int on) \
	X(void, PassBuilderOptionsSetLoopVectorization, void *options, int on) \
	X(void, PassBuilderOptionsSetSLPVectorization, void *options, int on) \
	X(void *, ContextCreate, void) \
	X(void, ContextSetDiscardValueNames, void *context, int on) \
	X(void, ContextDispose, void *context) \
	X(void *, CreateMemoryBufferWithMemoryRange, const char *data, size_t size, const char *name, int terminated) \
	X(const char *, GetBufferStart, void *buffer) \
	X(size_t, GetBufferSize, void *buffer) \
	X(void, DisposeMemoryBuffer, void *buffer) \
	X(int, ParseIRInContext, void *context, void *buffer, void **module, char **error) \
	X(void *, RunPasses, void *module, const char *passes, void *machine, void *options) \
	X(int, TargetMachineEmitToMemoryBuffer, void *machine, void *module, int form, char **error, void **buffer)

#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
INTERFACE(DECLARE)

enum { RELOCATE_PIC = 2, DEFAULT_CODE_MODEL = 0, OBJECT_FILE = 1 };

static char *unread_error;

static void require(int holds) {
	if (!holds)
		_exit(1);
}

static void load(const char *path) {
	void *library = dlopen(path, RTLD_LAZY);
	require(library != NULL);
#define FIND(result, name, ...) require((name = dlsym(library, "LLVM" #name)) != NULL);
	INTERFACE(FIND)
	InitializeX86TargetInfo();
	InitializeX86Target();
	InitializeX86TargetMC();
	InitializeX86AsmPrinter();
	InitializeX86AsmParser();
}

static void *target_machine(const char *cpu, int level) {
	const char *triple = "x86_64-pc-linux-gnu", *features = "";
	if (strcmp(cpu, "native") == 0) {
		cpu = GetHostCPUName();
		features = GetHostCPUFeatures();
	}
	void *target;
	require(!GetTargetFromTriple(triple, &target, &unread_error));
	return CreateTargetMachine(target, triple, cpu, features, level, RELOCATE_PIC, DEFAULT_CODE_MODEL);
}

static void *pass_options(int level) {
	void *options = CreatePassBuilderOptions();
	PassBuilderOptionsSetLoopInterleaving(options, level > 1);
	PassBuilderOptionsSetLoopUnrolling(options, level > 1);
	PassBuilderOptionsSetLoopVectorization(options, level > 1);
	PassBuilderOptionsSetSLPVectorization(options, level > 1);
	return options;
}

static void *receive_module(void *context, uint64_t size) {
	char *text = malloc(size + 1);
	require(text != NULL && fread(text, 1, size, stdin) == size);
	text[size] = '\0';
	void *module;
	require(!ParseIRInContext(context, CreateMemoryBufferWithMemoryRange(text, size, "-", 1), &module, &unread_error));
	free(text);
	ContextSetDiscardValueNames(context, 1);
	return module;
}

static void send_object(void *machine, void *module) {
	void *object;
	require(!TargetMachineEmitToMemoryBuffer(machine, module, OBJECT_FILE, &unread_error, &object));
	uint64_t size = GetBufferSize(object);
	require(fwrite(&size, sizeof size, 1, stdout) == 1 && fwrite(GetBufferStart(object), 1, size, stdout) == size && fflush(stdout) == 0);
	DisposeMemoryBuffer(object);
}

int main(int argc, char **argv) {
	require(argc >= 4);
	load(argv[1]);
	ParseCommandLineOptions(argc - 3, argv + 3, NULL); // which takes the CPU for the program's name
	int level = atoi(argv[2]);
	char passes[32];
	snprintf(passes, sizeof passes, "default<O%d>", level);
	void *machine = target_machine(argv[3], level), *options = pass_options(level), *context = NULL;
	for (uint64_t size; fread(&size, sizeof size, 1, stdin) == 1;) {
		if (context != NULL) // only now, so that the last one is never cleared away
			ContextDispose(context);
		context = ContextCreate();
		void *module = receive_module(context, size);
		require(level == 0 || RunPasses(module, passes, machine, options) == NULL);
		send_object(machine, module);
	}
	_exit(0); // without LLVM's destructors
}
