#include "textflag.h"

// Sixteen bytes at a time, with SSE2, which every amd64 processor has.
#define QUARTER(at) \
	MOVOU    at(SI), X1; \
	PCMPEQB  X0, X1;     \
	PMOVMSKB X1, AX;     \
	SHLQ     $at, AX;    \
	ORQ      AX, BX

// func match(masks []uint64, text string, b byte)
TEXT ·match(SB), NOSPLIT, $0-41
	MOVQ    masks_base+0(FP), DI
	MOVQ    masks_len+8(FP), CX
	MOVQ    text_base+24(FP), SI
	MOVBLZX b+40(FP), AX
	IMULL   $0x01010101, AX
	MOVQ    AX, X0
	PSHUFL  $0, X0, X0

block:
	SUBQ $1, CX
	JLT  done
	XORL BX, BX
	QUARTER(0)
	QUARTER(16)
	QUARTER(32)
	QUARTER(48)
	MOVQ BX, (DI)
	ADDQ $8, DI
	ADDQ $64, SI
	JMP  block

done:
	RET
